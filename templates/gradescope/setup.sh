#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image.
set -euo pipefail
source=$(dirname "$0")

# Ubuntu 22.04's own gcc is 11, which is too old.
export DEBIAN_FRONTEND=noninteractive
apt-get update -q
apt-get install -qy libc6-dev
apt-get install -qy gcc-12 || apt-get install -qy gcc
chmod +x "$source/roadtest"
"$source/roadtest" --version
