#!/usr/bin/env bash
# Runs a script on Debian 12's own kernel (6.1), in a virtual machine with one processor and no network.
# It needs root, debootstrap, e2fsprogs and qemu-system-x86, and Python 3.11 with polygrade[test] on PATH.
#
#   vm.sh prepare DIR                    make the machine's disk in DIR, outside the repository
#   vm.sh run DIR landlock|none SCRIPT   boot with Landlock or without, and run SCRIPT in a copy of this checkout
set -euo pipefail
repository=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$2"
folder=$(cd "$2" && pwd)

prepare() {
    cd "$folder"
    [ -d base ] || debootstrap --variant=minbase --include=python3,python3-venv,libseccomp2 bookworm base
    python -m pip freeze --exclude-editable | grep -viE '^(playwright|ruff|mypy|distributed|dask)' > versions.txt
    python -m pip wheel --quiet --no-deps --wheel-dir wheels --requirement versions.txt
    rm -rf root image

    cp -a base root
    cp /etc/resolv.conf /etc/hosts root/etc/
    unshare --mount sh -ec 'mount -t proc proc root/proc; mount --rbind /dev root/dev
        printf "#!/bin/sh\nexit 101\n" > root/usr/sbin/policy-rc.d; chmod +x root/usr/sbin/policy-rc.d
        DEBIAN_FRONTEND=noninteractive chroot root apt-get install -qq -y --no-install-recommends \
            linux-image-cloud-amd64 podman crun uidmap slirp4netns docker.io iproute2 procps'
    chroot root useradd --create-home teacher
    install_libraries root /opt/venv versions.txt
    echo /opt/polygrade/autograder > root/opt/venv/lib/python3.11/site-packages/polygrade.pth
    cp -r "$(python -c 'from importlib.metadata import distribution as d; print(d("polygrade")._path)')" \
        root/opt/venv/lib/python3.11/site-packages/

    # Stands in for Python's official image. Installing is slow under emulation, so it leaves the recipe only a few libraries.
    cp -a base image
    grep -viE '^(psutil|py.landlock|pyseccomp|ipywidgets|plotchecker|threadpoolctl)=' versions.txt > most.txt
    install_libraries image /usr/local most.txt
    cp -r wheels image/wheels
    printf '[global]\nno-index = true\nfind-links = /wheels\nignore-requires-python = true\n' > image/etc/pip.conf
    warm_up root

    cat > root/start <<'START'
#!/bin/bash
export PATH=/opt/venv/bin:/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8
mkdir -p /dev/shm /dev/mqueue
mount -t tmpfs tmpfs /dev/shm; mount -t mqueue mqueue /dev/mqueue; mount -t cgroup2 cgroup2 /sys/fs/cgroup
modprobe tun; chmod 666 /dev/net/tun; mount --make-rshared /; ip link set lo up; rm -rf /tmp/* /opt/polygrade
install -d -o teacher /run/user/1000
mkdir /opt/polygrade && cd /opt/polygrade && tar -xf /dev/vdb
bash ./script < /dev/null 2>&1 | cat
echo "script ended with ${PIPESTATUS[0]}"
sync; echo u > /proc/sysrq-trigger; echo o > /proc/sysrq-trigger; sleep 60
START
    chmod +x root/start
    cp root/boot/vmlinuz-* kernel
    cp root/boot/initrd.img-* initrd
    mke2fs -qF -t ext4 -d root disk.img 16G
}

# Does here what would take minutes under emulation: matplotlib's list of fonts, and loading the base image.
warm_up() {
    local fonts='import matplotlib.font_manager'
    env -i "$(command -v chroot)" image /usr/local/bin/python -c "$fonts"
    env -i "$(command -v chroot)" "$1" /opt/venv/bin/python -c "$fonts"
    printf '[storage]\ndriver = "overlay"\n' > "$1/etc/containers/storage.conf"
    tar -C image -c . | unshare --mount --pid --fork sh -ec "mount --rbind $1 $1; cd $1
        mount -t proc proc proc; mount --rbind /sys sys; mount --rbind /dev dev
        mount -t tmpfs tmpfs run; mount -t tmpfs tmpfs tmp; pivot_root . mnt; umount -l /mnt
        install -d -o teacher /run/user/1000
        su - teacher -c '/opt/venv/bin/python -c \"$fonts\"
            XDG_RUNTIME_DIR=/run/user/1000 STORAGE_DRIVER=overlay podman import --quiet - docker.io/library/python:3.11-slim'"
}

install_libraries() {
    chroot "$1" /usr/bin/python3 -m venv "$2"
    cp -rl wheels "$1/tmp/wheels"
    cp "$3" "$1/tmp/wanted.txt"
    env -i "$(command -v chroot)" "$1" "$2/bin/python" -m pip install --quiet --no-index --no-deps \
        --ignore-requires-python --find-links /tmp/wheels --requirement /tmp/wanted.txt
    rm -r "$1/tmp/wheels" "$1/tmp/wanted.txt"
}

run() {
    local modules=landlock,yama
    [ "$1" = landlock ] || modules=yama
    cp "$2" "$folder/script"
    python -m compileall -q "$repository/autograder"
    tar -cf "$folder/checkout.tar" --owner 0 --group 0 --format posix -C "$folder" script -C "$repository" \
        autograder tests source data bank reference nbgrader_config.py pyproject.toml
    nice qemu-system-x86_64 -smp 1 -m 4G -cpu Nehalem -nic none -display none -monitor none -serial stdio -no-reboot \
        -kernel "$folder/kernel" -initrd "$folder/initrd" \
        -append "root=/dev/vda rw console=ttyS0 quiet loglevel=1 panic=-1 mitigations=off init=/start lsm=$modules" \
        -drive "file=$folder/disk.img,format=raw,if=virtio,cache=unsafe" \
        -drive "file=$folder/checkout.tar,format=raw,if=virtio" < /dev/null | tee "$folder/log"
    grep -q '^script ended with 0' "$folder/log"
}

"$1" "${@:3}"
