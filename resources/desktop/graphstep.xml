<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tflite">
    <comment>TFLite model</comment>
    <glob pattern="*.tflite"/>
    <magic><match type="string" offset="4" value="TFL3"/></magic>
  </mime-type>
  <mime-type type="application/x-circle-model">
    <comment>Circle model</comment>
    <glob pattern="*.circle"/>
    <magic><match type="string" offset="4" value="CIR0"/></magic>
  </mime-type>
  <mime-type type="application/x-onnx">
    <comment>ONNX model</comment>
    <glob pattern="*.onnx"/>
  </mime-type>
  <mime-type type="application/x-graphstep-workspace">
    <comment>Graphstep workspace</comment>
    <glob pattern="*.graphstep"/>
    <sub-class-of type="application/zip"/>
  </mime-type>
  <mime-type type="text/x-graphstep-model">
    <comment>Graphstep model as text</comment>
    <glob pattern="*.gsir"/>
    <sub-class-of type="text/plain"/>
  </mime-type>
  <mime-type type="text/x-graphstep-rules">
    <comment>Graphstep rules</comment>
    <glob pattern="*.gsrule"/>
    <sub-class-of type="text/plain"/>
  </mime-type>
  <mime-type type="text/x-graphstep-lesson">
    <comment>Graphstep lesson</comment>
    <glob pattern="*.gslesson"/>
    <sub-class-of type="text/plain"/>
  </mime-type>
</mime-info>
