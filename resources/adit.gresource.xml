<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/adit/Adit">
    <file>style.css</file>
    <file alias="icons/scalable/apps/org.adit.Adit.svg">icons/org.adit.Adit.svg</file>
    <file>ui/exporter.ui</file>
    <file>ui/menus.ui</file>
    <file>ui/results.ui</file>
    <file>ui/sidebar.ui</file>
    <file>ui/start-page.ui</file>
    <file>ui/table-view.ui</file>
    <file>ui/window.ui</file>
    <file compressed="true">samples/iris.tsv</file>
    <file compressed="true">samples/pima.tsv</file>
    <file compressed="true">samples/planted-synthetic.tsv</file>
    <file compressed="true">samples/shuttle.tsv</file>
    <file compressed="true">samples/wine.tsv</file>
  </gresource>
</gresources>
