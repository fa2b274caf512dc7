"""Extract a zip, within limits on its size."""

from pathlib import Path
from zipfile import ZipFile, ZipInfo

# The maximum uncompressed size of a zip, indexed by nesting depth. A deeper zip is not opened.
MAX_BYTE_COUNT_BY_DEPTH = (1_000_000_000, 50_000_000)
MAX_MEMBER_COUNT = 10_000
_ENCRYPTED_FLAG = 0x1
_CHUNK_BYTE_COUNT = 2**20


def extract_archive(path: Path, output_directory: Path, depth: int) -> dict[str, str]:
    """Extract the zip at `path`, and return the reason for each member that was left out, by name.

    Args:
        path: The zip.
        output_directory: An empty directory. `ZipFile.extract` keeps every member inside it.
        depth: The number of zips that contain this one.

    Raises:
        ValueError: The whole zip is unreadable, or exceeds a limit.
    """
    if depth >= len(MAX_BYTE_COUNT_BY_DEPTH):
        raise ValueError("it is a zip inside two other zips")
    try:
        archive = ZipFile(path)
    except Exception as error:  # zipfile has no common base class for its errors.
        raise ValueError(f"it cannot be opened as a zip ({error})") from None

    failures = {}
    with archive:
        _validate_size(archive, MAX_BYTE_COUNT_BY_DEPTH[depth])
        for member in archive.infolist():
            try:
                _extract_member(archive, member, output_directory)
            except Exception as error:
                failures[member.filename] = f"it cannot be extracted from the zip ({error})"
    return failures


def _extract_member(archive: ZipFile, member: ZipInfo, output_directory: Path) -> None:
    """Extract `member` if it is a file, without replacing another or leaving a partial one."""
    if member.is_dir():
        return
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise ValueError("it needs a password")
    if (output_directory / member.filename).exists():
        raise ValueError("another file has the same name")
    with archive.open(member) as stream:
        while stream.read(_CHUNK_BYTE_COUNT):  # Reading to the end verifies the checksum.
            pass
    archive.extract(member, output_directory)


def _validate_size(archive: ZipFile, max_byte_count: int) -> None:
    """Raise ValueError if `archive` has too many members, or more than `max_byte_count` bytes.

    The declared sizes are enough, since zipfile reads at most `file_size` bytes of each member.
    """
    members = archive.infolist()
    if len(members) > MAX_MEMBER_COUNT:
        raise ValueError(f"it holds {len(members):,} files, and the limit is {MAX_MEMBER_COUNT:,}")
    byte_count = sum(member.file_size for member in members)
    if byte_count > max_byte_count:
        raise ValueError(
            f"it unpacks to {byte_count / 1e6:,.1f} MB, "
            f"and the limit is {max_byte_count / 1e6:,.0f} MB"
        )
