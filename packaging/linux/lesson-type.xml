<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gd-visualizer-lesson">
    <comment>GD Visualizer lesson</comment>
    <comment xml:lang="ko">GD Visualizer 수업</comment>
    <sub-class-of type="application/json"/>
    <icon name="gd-visualizer"/>
    <glob pattern="*.gdv"/>
  </mime-type>
</mime-info>
