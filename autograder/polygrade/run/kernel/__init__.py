"""The code inside the processes that run notebooks. It never imports the judge, a reference or a course."""
