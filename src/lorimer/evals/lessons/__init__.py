"""Past failures: gathering them, keeping them, and testing against them."""
