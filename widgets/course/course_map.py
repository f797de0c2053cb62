"""The map of the course, with the learner's progress."""

from paizhuo.lessons.marks import completion
from paizhuo.lessons.progress import Progress
from paizhuo.lessons.syllabus import LEARNERS_TRACKS, sources
from paizhuo.widgets.course.prose import localised
from paizhuo.widgets.text.words import Words

_BAR = 8


def chart(progress: Progress, words: Words) -> str:
    """The map of the course, in Markdown, so that Jupyter opens its links."""
    lines = []
    pointed = False
    for track in (*LEARNERS_TRACKS, "teacher"):
        lines += ["", f"#### {words(f'course.track.{track}')}", ""]
        for source in (source for source in sources().values() if source.track == track):
            done, total, stars = completion(progress, source)
            line = f"**[{localised(source.title, words.language)}]({source.path})**"
            if total and track != "teacher":
                # Rounded down, so that only a finished lesson has a full bar.
                filled = max(done * _BAR // total, min(done, 1))
                line += f" &ensp;{'■' * filled}{'□' * (_BAR - filled)} {done}/{total}"
                line += " ✓" * (done == total) + f" &ensp;★ {stars}" * bool(stars)
                if done < total and not pointed:
                    line += f" &ensp;**← {words('course.map.next')}**"
                    pointed = True
            lines.append(f"1. {line}<br>{localised(source.teaches, words.language)}")
    return "\n".join(lines)
