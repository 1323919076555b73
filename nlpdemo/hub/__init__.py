"""Writing to the Hugging Face Hub: model repositories, and the app as a Space."""
