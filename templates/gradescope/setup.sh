#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image.
set -euo pipefail
source=$(dirname "$0")

export DEBIAN_FRONTEND=noninteractive
apt-get update -q
apt-get install -qy gcc libc6-dev
chmod +x "$source/roadtest"
"$source/roadtest" --version
