"""Real Spark, from an environment of its own, in a network that holds nothing but loopback."""

import ctypes
import functools
import json
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, nullcontext
from pathlib import Path

from benchmarks.peers import peer_python

from .needs import missing

QUICK_JVM = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
_NEW_NETWORK = 0x40000000  # CLONE_NEWNET
_DRIVER = """
import json, os, sys
from pyspark.sql import SparkSession

answers = os.fdopen(os.dup(1), "w", buffering=1)
os.dup2(2, 1)
spark = SparkSession.builder.config(map=json.loads(sys.argv[1])).getOrCreate()
for line in sys.stdin:
    try:
        frame = spark.sql(json.loads(line))
        answer = {"columns": frame.columns, "rows": [list(row) for row in frame.collect()]}
    except Exception as error:
        answer = {"error": str(error)}
    print(json.dumps(answer, default=str), file=answers)
"""


@functools.cache
def spark_python():
    if not shutil.which("java"):
        missing("Java is not installed")
    return peer_python("spark", "pyspark==4.3.0")


def spark_jars():
    return next(spark_python().parents[1].glob("lib/*/site-packages/pyspark/jars"))


@contextmanager
def private_network():
    """Moves this thread, and the programs it starts, to a new network namespace: JVMs bind every interface."""
    spark_python()  # nothing can be installed from inside
    libc = ctypes.CDLL(None, use_errno=True)
    if not hasattr(libc, "unshare") or not shutil.which("ip"):
        missing("network namespaces need Linux and iproute2")
    with Path("/proc/thread-self/ns/net").open() as outside:
        if libc.unshare(_NEW_NETWORK):
            missing(f"cannot make a network namespace: {os.strerror(ctypes.get_errno())}")
        try:
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
            yield
        finally:
            assert libc.setns(outside.fileno(), _NEW_NETWORK) == 0


class SparkError(Exception):
    pass


class Spark:
    def __init__(self, process):
        self._process = process
        self.columns = []  # of the last result

    def sql(self, statement):
        """The rows as lists. Values that JSON lacks, such as dates and decimals, come as text."""
        print(json.dumps(statement), file=self._process.stdin, flush=True)
        answer = json.loads(self._process.stdout.readline() or '{"error": "Spark has stopped"}')
        if "error" in answer:
            raise SparkError(answer["error"])
        self.columns = answer["columns"]
        return answer["rows"]


@contextmanager
def running_spark(metastore_uri=None):
    """With a metastore, the caller is in its network already. Without, only Spark leaves the caller's."""
    python = spark_python()
    with tempfile.TemporaryDirectory(prefix="fieldline-spark-") as folder:
        settings = {
            "spark.master": "local[1]",
            "spark.ui.enabled": "false",
            "spark.driver.extraJavaOptions": " ".join(QUICK_JVM),
            "spark.local.dir": folder,
            "spark.sql.shuffle.partitions": "1",
        }
        if metastore_uri:
            settings |= {"spark.sql.catalogImplementation": "hive", "spark.hadoop.hive.metastore.uris": metastore_uri}
        with nullcontext() if metastore_uri else private_network():
            process = subprocess.Popen(
                [python, "-c", _DRIVER, json.dumps(settings)], cwd=folder, text=True, process_group=0,
                env=os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_LOCAL_HOSTNAME": "localhost"},
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
            )  # fmt: skip
        with process:
            try:
                yield Spark(process)
            finally:
                os.killpg(process.pid, signal.SIGKILL)
