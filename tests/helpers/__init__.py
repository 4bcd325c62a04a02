"""What several tests share: small inputs, and measures that are independent of the product."""
