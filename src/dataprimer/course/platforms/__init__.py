"""How each learning platform names files, lists a class and takes marks back."""

from dataprimer.course.platforms import blackboard, brightspace, canvas, gradescope, moodle
from dataprimer.course.platforms.model import Platform

#: Canvas is last, because its file names are the easiest to mistake for another's.
PLATFORMS: tuple[Platform, ...] = (moodle, blackboard, brightspace, gradescope, canvas)
