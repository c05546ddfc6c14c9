"""The open document of each kind, its tool options, and the work that keeps its preview current. No widgets."""
