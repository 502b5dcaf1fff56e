"""Why a game or a mismatch is as it is. This explains verdicts, and takes no part in reaching them."""
