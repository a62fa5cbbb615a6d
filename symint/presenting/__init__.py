"""How an answer is shown: the simplifier, the steps, the classroom and the hints."""
