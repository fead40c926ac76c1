"""What the judge compares answers with, one module per assignment. Never released to students."""
