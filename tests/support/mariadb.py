"""A real MariaDB on loopback, started for the tests."""

import getpass
import itertools
import shutil
import subprocess
import tempfile
from contextlib import contextmanager

import pymysql
from pymysql.constants import CLIENT

from .needs import missing
from .ports import free_port, wait_for_port


class MariaDB:
    def __init__(self, port):
        self.port = port
        self._numbers = itertools.count(1)

    def create_database(self, script=""):
        """The name of a new database, in which `script` has run."""
        name = f"db{next(self._numbers)}"
        self.run(None, f"CREATE DATABASE {name}")
        if script:
            self.run(name, script)
        return name

    def run(self, database, script):
        login = {"host": "127.0.0.1", "port": self.port, "user": "tester", "password": "mariadb-secret"}
        with pymysql.connect(**login, database=database, autocommit=True, client_flag=CLIENT.MULTI_STATEMENTS) as link:
            cursor = link.cursor()
            cursor.execute(script)
            while cursor.nextset():
                pass

    def url(self, database):
        """An Airflow connection. The provider's default client needs a C compiler to install."""
        return f"mysql://tester:mariadb-secret@127.0.0.1:{self.port}/{database}?client=mysql-connector-python"


@contextmanager
def running_mariadb():
    server, install = shutil.which("mariadbd") or shutil.which("/usr/sbin/mariadbd"), shutil.which("mariadb-install-db")
    if not server or not install:
        missing("MariaDB is not installed")
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="fieldline-mariadb-") as folder:
        common = ["--no-defaults", f"--datadir={folder}/data", f"--user={getpass.getuser()}"]
        common += ["--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0"]
        subprocess.run([install, *common, "--skip-test-db"], check=True, capture_output=True)
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as grants:
            grants.write("GRANT ALL ON *.* TO tester@'127.0.0.1' IDENTIFIED BY 'mariadb-secret' WITH GRANT OPTION;")
        options = [f"--port={port}", "--bind-address=127.0.0.1", "--skip-name-resolve", f"--socket={folder}/socket"]
        options += [f"--init-file={grants.name}", f"--log-error={folder}/log", "--character-set-server=utf8mb4"]
        with subprocess.Popen([server, *common, *options], stderr=subprocess.DEVNULL) as process:
            try:
                wait_for_port(port, process)
                yield MariaDB(port)
            finally:
                process.kill()
