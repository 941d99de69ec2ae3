"""Write this release's small backup, which tests/newsmonitor/test_backups.py makes every later one restore.

Run it once for each release, from the repository's root: python scripts/build_backup_fixture.py
"""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
ROWS = """title,url,date
Warga Bandung mengeluh antrean vaksin,https://kabar.example/1,2024-03-04
Imunisasi di Makassar berjalan lancar,https://kabar.example/2,2024-03-05
Kafé di Denpasar jadi sentra vaksinasi,https://warta.example/3,2024-03-05
"""
CORRECTION = """
from apps.analysis.corrections import correct
curator = User.objects.create_user("curator", is_staff=True)
ids = Headline.objects.filter(url="https://kabar.example/1").values_list("pk", flat=True)
correct(list(ids), curator, {"sentiment": ["positive"]})
"""


def main() -> None:
    release = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(folder, "rows.csv")
        rows.write_text(ROWS, encoding="utf-8")
        # With the key in the environment, the backup holds none.
        variables = {
            "NEWSMONITOR_HOME": folder,
            "NEWSMONITOR_OFFLINE": "1",
            "NEWSMONITOR_SECRET_KEY": "fixture",
        }
        for command in (
            ["import_headlines", rows, "--monitor=fixture"],
            ["analyse"],
            ["shell", "--verbosity=0", "--command", CORRECTION],
            ["backup", ROOT / "tests" / "newsmonitor" / "fixtures" / f"backup-{release}.zip"],
        ):
            subprocess.run([sys.executable, ROOT / "manage.py", *command], env=variables, check=True)


if __name__ == "__main__":
    main()
