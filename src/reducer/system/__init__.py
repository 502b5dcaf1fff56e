"""What knows no Tetris and no 3-Partition: budgets, reading, writing, plug-ins, and the libraries' rough edges."""
