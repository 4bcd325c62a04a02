"""What is told of a dancer, with one file for each topic."""
