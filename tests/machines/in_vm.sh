# For `vm.sh run`: the isolation tests and a small class, in each way that this boot of the kernel allows.
export CELL_SECONDS=900 PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 XDG_RUNTIME_DIR=/run/user/1000
tests='python -m pytest -p no:browsing -p no:cacheprovider -v --tb=short tests/machines/test_class.py tests/engine/test_isolation.py'
as_teacher() { setpriv --reuid teacher --regid teacher --init-groups env HOME=/home/teacher USER=teacher "$@"; }

uname -r
if grep -q 'lsm=landlock' /proc/cmdline; then
    as_teacher KERNELS='this 1' ISOLATED_BY=Landlock $tests
else
    KERNELS=this ISOLATED_BY='a user for each worker' $tests
    as_root=$?
    as_teacher KERNELS=this ISOLATED_BY='Podman container' $tests -k small_class && exit $as_root
fi
