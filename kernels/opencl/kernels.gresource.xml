<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/adit/Adit/kernels">
    <file>assign.cl</file>
    <file>dictionary.cl</file>
    <file>network.cl</file>
  </gresource>
</gresources>
