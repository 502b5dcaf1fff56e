"""The one board of all that finds a play or a proof. The checker has its own, and trusts nothing here."""
