#!/bin/sh
# The first process of a clean root. It prepares the mounts, which last as long as its stdin.
# Usage, in new mount and pid namespaces: roots_init.sh BASE EMPTY_FOLDER SHARED_FOLDER
set -eu
base=$1 layers=$2 shared=$3

# What a test changes is kept in memory, where dpkg's many syncs cost nothing.
mount -t tmpfs -o size=80% tmpfs "$layers"
cd "$layers"
mkdir lower upper work root
mount --bind "$base" lower
mount -t overlay -o lowerdir=lower,upperdir=upper,workdir=work overlay root || cp -a lower/. root
mount --bind root root
cd root

mount -t proc proc proc
mount -t sysfs -o ro sysfs sys
mount -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
mount -t tmpfs tmpfs dev/shm
cp --remove-destination /etc/hosts /etc/resolv.conf etc/
mkdir -p ".$shared"
mount --bind "$shared" ".$shared"

# Unlike chroot, this leaves the machine's own files in no mount of the namespace.
pivot_root . mnt
cd /
umount --lazy /mnt

echo ready
exec sh -c 'while read -r _; do :; done' # a shell, so that orphans are reaped
