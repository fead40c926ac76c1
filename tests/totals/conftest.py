from lms.conftest import grade as grade
from lms.conftest import sums as sums
