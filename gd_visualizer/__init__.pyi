from gd_visualizer.api import DistributionResult as DistributionResult
from gd_visualizer.api import FunctionResult as FunctionResult
from gd_visualizer.api import InputError as InputError
from gd_visualizer.api import LogResult as LogResult
from gd_visualizer.api import RegressionResult as RegressionResult
from gd_visualizer.api import Trace as Trace
from gd_visualizer.api import check_log as check_log
from gd_visualizer.api import export_figure as export_figure
from gd_visualizer.api import fit_distribution as fit_distribution
from gd_visualizer.api import fit_regression as fit_regression
from gd_visualizer.api import minimize_function as minimize_function
from gd_visualizer.api import show_window as show_window

__version__: str
