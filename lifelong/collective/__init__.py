"""Transfer methods: they fit tasks one at a time and share what they learn between tasks.

An import below is also the registry line: the file's name is the method's `kind` in a config.
"""

from lifelong.collective.classes.all_rows import AllRows as AllRows
from lifelong.collective.classes.class_means import ClassMeans as ClassMeans
from lifelong.collective.classes.class_sums import ClassSums as ClassSums
from lifelong.collective.classes.fine_tune import FineTune as FineTune
from lifelong.collective.classes.replay import Replay as Replay
from lifelong.collective.colla import CoLLA as CoLLA
from lifelong.collective.ella import ELLA as ELLA
from lifelong.collective.gomtl import GOMTL as GOMTL
from lifelong.collective.hierarchical import Hierarchical as Hierarchical
from lifelong.collective.joint_features import JointFeatures as JointFeatures
from lifelong.collective.links import Network as Network
from lifelong.collective.offline_colla import OfflineCoLLA as OfflineCoLLA
from lifelong.collective.pooled import Pooled as Pooled
from lifelong.collective.stl import STL as STL
from lifelong.collective.trace_norm import TraceNorm as TraceNorm
from lifelong.grouped.blend import Blend as Blend
from lifelong.grouped.mixed import Mixed as Mixed
from lifelong.grouped.sklearn import ScikitLearn as ScikitLearn
from lifelong.grouped.trees import Trees as Trees
from lifelong.transfer.base import TransferMethod as TransferMethod
