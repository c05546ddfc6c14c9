"""What every model needs in order to run: a device, a precision, its weights, and a way out when memory is full."""
