"""All the code inside the processes that run notebooks. It imports nothing else of polygrade."""
