"""How each kind of model learns. A script chooses among them."""
