"""What the user is working on, with undo. No widgets."""
