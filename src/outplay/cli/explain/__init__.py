"""`outplay explain` and `outplay bandit`. Each loads its work only when it runs."""
