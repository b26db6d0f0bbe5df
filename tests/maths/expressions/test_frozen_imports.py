import re
import subprocess
import sys
from pathlib import Path

SPEC_PATH = Path(__file__).parents[3] / "packaging" / "gd-visualizer.spec"
SCRIPT = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[1:]))  # None makes an import fail
from gd_visualizer.maths.expressions.compiled import compile_expression
compile_expression("0.5(x - y)^2 + sin(x)/y + x^y")
compile_expression("(1 - x)^2 + 100(y - x^2)^2 + |x| ln(y)/0.3 + e^-x + (12x)^(1/3) + 1/(x - x)")
"""


def test_compiler_works_without_the_modules_that_the_installers_exclude():
    spec = SPEC_PATH.read_text(encoding="utf-8")
    module_names = " ".join(re.findall(r'UNUSED_\w*MODULES = """(.*?)"""', spec, re.S)).split()
    assert "sympy.testing" in module_names
    subprocess.run([sys.executable, "-c", SCRIPT, *module_names], check=True)
