"""The helpers of the course on polynomial regression. The rest of `polylab` serves any subject."""
