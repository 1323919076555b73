"""What each tab answers to everyday inputs, for a reviewer to judge."""
