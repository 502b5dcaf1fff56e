"""The files that hold the certificate of a no, as writers and the checker both know them.

Only `cover` is trusted. A mistake in the others cannot prove anything false: the checker judges whatever it is handed.
"""
