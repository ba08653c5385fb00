#!/usr/bin/env bash
# Builds the Windows installer on Debian 12, installs it under Wine, and runs its self-test.
# Usage: xvfb-run -a packaging/wine.sh SCRATCH_FOLDER
# Needs micromamba, and the Debian packages wine wine64 nsis binutils-mingw-w64-x86-64.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1" && cd "$1"
export WINEPREFIX=$PWD/prefix WINEDEBUG=-all WINEPATH="Z:$PWD/python;Z:$PWD/python/Library/bin"
# NumPy needs a function that only Microsoft's C runtime has. A crash must not wait for a click.
export WINEDLLOVERRIDES="ucrtbase=n,b;winedbg.exe=d"
export PYTHON_KEYRING_BACKEND=keyring.backends.null.Keyring
windows() { wine "$@" </dev/null 2>&1 | cat; }

install_python() {
    micromamba create -qy -p "$PWD/python" --platform win-64 -c conda-forge python=3.12
    rm -rf python/lib python/DLLs/_wmi.pyd  # Wine hangs in _wmi
    python3 -m venv tools && tools/bin/pip install -q uv
    tools/bin/uv pip install -q --link-mode copy --python-platform windows --python-version 3.12 \
        --only-binary :all: --no-binary pylatexenc --target python/Lib/site-packages \
        -c "$root/packaging/constraints.txt" -r "$root/pyproject.toml" --extra build
}

# Wine 8 lacks two libraries of Windows itself. These forward to what it has, and never ship.
patch_wine() {
    local system=$WINEPREFIX/drive_c/windows/system32 name
    windows wineboot -i && windows winecfg -v win10
    micromamba create -qy -p "$PWD/icu" --platform win-64 -c conda-forge icu=78
    cp icu/Library/bin/icuuc78.dll icu/Library/bin/icudt78.dll python/ucrtbase.dll "$system"
    printf 'LIBRARY icuuc.dll\nEXPORTS\n' >icuuc.def
    for name in $(objdump -p python/Lib/site-packages/PySide6/Qt6Core.dll | grep -oE 'ucnv_\w+|UCNV_\w+' | sort -u); do
        echo "$name = icuuc78.${name}_78" >>icuuc.def
    done
    printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >bcryptprimitives.def
    x86_64-w64-mingw32-as /dev/null -o nothing.o
    for name in icuuc bcryptprimitives; do
        x86_64-w64-mingw32-ld --shared -e 0 -o "$system/$name.dll" nothing.o "$name.def"
    done
}

[ -e ready ] || { install_python; patch_wine; touch ready; }
windows python/python.exe -m PyInstaller --noconfirm --log-level WARN "Z:$root/packaging/srdesk.spec"
version=$(cd "$root" && python3 -c 'import srdesk; print(srdesk.__version__)')
makensis -V2 -DAMD64 -DVERSION="$version" -DSOURCE="$PWD/dist/srdesk" \
    -DICON="$PWD/build/srdesk/srdesk.ico" -DOUTPUT="$PWD/srdesk-setup.exe" "$root/packaging/srdesk.nsi"
du -m srdesk-setup.exe

unset WINEPATH  # the installed program must need nothing of the Python that built it
windows srdesk-setup.exe /S
windows "$WINEPREFIX"/drive_c/users/*/AppData/Local/Programs/srdesk/srdesk-cli.exe self-test
