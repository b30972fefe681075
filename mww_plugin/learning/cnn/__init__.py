"""The multi-task stability CNN: a class, a safety factor and a collapse gradient from twelve parameters."""
