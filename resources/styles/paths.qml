<!DOCTYPE qgis>
<qgis version="3.22.0" labelsEnabled="0" simplifyDrawingHints="0">
  <!-- The labels and colours are those of wells.qml, so that a legend needs only one of the two. -->
  <renderer-v2 type="categorizedSymbol" attr="role" symbollevels="1">
    <categories>
      <category symbol="0" value="target" label="Target" render="true"/>
      <category symbol="1" value="offset" label="Offset, sized by weight" render="true"/>
      <category symbol="2" value="drilled" label="Drilled, not used" render="true"/>
      <category symbol="3" value="planned" label="Planned, or no records" render="true"/>
    </categories>
    <symbols>
      <symbol name="0" type="line" alpha="1">
        <layer class="SimpleLine" enabled="1" pass="3">
          <Option type="Map">
            <Option name="line_color" type="QString" value="123,63,160,255"/>
            <Option name="line_width" type="QString" value="1.2"/>
            <Option name="line_style" type="QString" value="solid"/>
            <Option name="capstyle" type="QString" value="round"/>
            <Option name="joinstyle" type="QString" value="round"/>
          </Option>
        </layer>
        <layer class="MarkerLine" enabled="1" pass="4">
          <Option type="Map">
            <Option name="placement" type="QString" value="firstvertex"/>
            <Option name="rotate" type="QString" value="0"/>
          </Option>
          <symbol name="@0@1" type="marker" alpha="1">
            <layer class="SimpleMarker" enabled="1">
              <Option type="Map">
                <Option name="name" type="QString" value="square"/>
                <Option name="color" type="QString" value="28,36,48,255"/>
                <Option name="size" type="QString" value="1.5"/>
                <Option name="outline_style" type="QString" value="no"/>
              </Option>
            </layer>
          </symbol>
        </layer>
      </symbol>
      <symbol name="1" type="line" alpha="1">
        <layer class="SimpleLine" enabled="1" pass="2">
          <Option type="Map">
            <Option name="line_color" type="QString" value="21,101,192,255"/>
            <Option name="line_width" type="QString" value="0.4"/>
            <Option name="line_style" type="QString" value="solid"/>
            <Option name="capstyle" type="QString" value="round"/>
            <Option name="joinstyle" type="QString" value="round"/>
          </Option>
        </layer>
        <layer class="MarkerLine" enabled="1" pass="4">
          <Option type="Map">
            <Option name="placement" type="QString" value="firstvertex"/>
            <Option name="rotate" type="QString" value="0"/>
          </Option>
          <symbol name="@1@1" type="marker" alpha="1">
            <layer class="SimpleMarker" enabled="1">
              <Option type="Map">
                <Option name="name" type="QString" value="square"/>
                <Option name="color" type="QString" value="28,36,48,255"/>
                <Option name="size" type="QString" value="1.5"/>
                <Option name="outline_style" type="QString" value="no"/>
              </Option>
            </layer>
          </symbol>
        </layer>
      </symbol>
      <symbol name="2" type="line" alpha="1">
        <layer class="SimpleLine" enabled="1" pass="0">
          <Option type="Map">
            <Option name="line_color" type="QString" value="138,148,160,255"/>
            <Option name="line_width" type="QString" value="0.3"/>
            <Option name="line_style" type="QString" value="solid"/>
            <Option name="capstyle" type="QString" value="round"/>
            <Option name="joinstyle" type="QString" value="round"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="3" type="line" alpha="1">
        <layer class="SimpleLine" enabled="1" pass="0">
          <Option type="Map">
            <Option name="line_color" type="QString" value="255,255,255,255"/>
            <Option name="line_width" type="QString" value="0.35"/>
          </Option>
        </layer>
        <layer class="SimpleLine" enabled="1" pass="0">
          <Option type="Map">
            <Option name="line_color" type="QString" value="138,148,160,255"/>
            <Option name="line_width" type="QString" value="0.35"/>
            <Option name="line_style" type="QString" value="dash"/>
            <Option name="capstyle" type="QString" value="round"/>
            <Option name="joinstyle" type="QString" value="round"/>
          </Option>
        </layer>
      </symbol>
    </symbols>
  </renderer-v2>
  <elevation type="IndividualFeatures" clamping="Absolute" binding="Vertex" zscale="1" zoffset="0" respectLayerSymbol="1" extrusionEnabled="0"/>
</qgis>
