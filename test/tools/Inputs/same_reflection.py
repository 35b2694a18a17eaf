"""same_reflection.py CONTAINER REFLECTION: dxopt --info must agree on all that both have."""

import json
import subprocess
import sys

whole, apart = (json.loads(subprocess.check_output(["dxopt", "--info", "--json", path]))
                for path in sys.argv[1:])
for key in "digest", "validator", "ops", "parts":
    del whole[key]
del apart["parts"]
assert whole["resources"] and whole["instructions"]
assert whole == apart, [key for key in whole if whole[key] != apart.get(key)]
