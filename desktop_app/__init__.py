"""The window and the command line."""

import os

# torch and numpy each have a pool of threads that spin while they wait, and so take the cores from each other and from
# our own threads. Beside other busy programs that made a colorization seven times slower. Both read these as they load.
os.environ.setdefault("GOMP_SPINCOUNT", "10000")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
