<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-cairn-world">
    <comment>Cairn world</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="cairn"/>
    <glob pattern="*.cairn"/>
  </mime-type>
  <mime-type type="model/x-vox">
    <comment>MagicaVoxel model</comment>
    <magic><match type="string" offset="0" value="VOX "/></magic>
    <glob pattern="*.vox"/>
  </mime-type>
  <mime-type type="model/x-vxl">
    <comment>Voxlap or Ace of Spades map</comment>
    <glob pattern="*.vxl"/>
  </mime-type>
</mime-info>
