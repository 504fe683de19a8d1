"""These helpers lay out files, read them back, and make a process's disk seem full."""

import resource


def write_files(folder, contents):
    """Writes each file's bytes at its path in the folder."""
    for name, content in contents.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def contents_of(folder):
    """Returns the bytes of every file under a folder, by its path there."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def files_holding(text, folder):
    return [name for name, content in contents_of(folder).items() if text.encode() in content]


def full_disk(max_file_bytes=0):
    """Returns a `preexec_fn`, after which the process can write no file past that size."""
    limits = (max_file_bytes, resource.RLIM_INFINITY)
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def fill_the_disk_of(process):
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))


def free_the_disk_of(process):
    no_limits = (resource.RLIM_INFINITY, resource.RLIM_INFINITY)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, no_limits)
