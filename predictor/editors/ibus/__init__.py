"""The IBus engine. `service` talks to the daemon, and `engine` to an `InputContext`."""
