"""Inside small networks: how they learn, remember and look for phrases."""
