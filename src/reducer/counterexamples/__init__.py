"""The one finder of counterexamples, which both a hunt and a failed proof use."""
