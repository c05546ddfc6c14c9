"""The `danqing` command. Its verbs load no Qt."""
