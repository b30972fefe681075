<!DOCTYPE qgis>
<qgis version="3.22.0" labelsEnabled="1" simplifyDrawingHints="0">
  <renderer-v2 type="categorizedSymbol" attr="CASE WHEN &quot;sealing&quot; IS NULL THEN 'unknown' WHEN &quot;sealing&quot; &gt;= 0.5 THEN 'sealing' WHEN &quot;sealing&quot; &gt; 0 THEN 'partly' ELSE 'open' END">
    <categories>
      <category symbol="0" value="sealing" label="Sealing (0.5 to 1)" render="true"/>
      <category symbol="1" value="partly" label="Partly sealing (under 0.5)" render="true"/>
      <category symbol="2" value="open" label="Open (0)" render="true"/>
      <category symbol="3" value="unknown" label="Sealing unknown" render="true"/>
    </categories>
    <symbols>
      <symbol name="0" type="line" alpha="1">
        <layer class="SimpleLine" enabled="1">
          <Option type="Map">
            <Option name="line_color" type="QString" value="78,52,46,255"/>
            <Option name="line_width" type="QString" value="1.1"/>
            <Option name="line_style" type="QString" value="solid"/>
            <Option name="capstyle" type="QString" value="flat"/>
            <Option name="joinstyle" type="QString" value="round"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="1" type="line" alpha="1">
        <layer class="SimpleLine" enabled="1">
          <Option type="Map">
            <Option name="line_color" type="QString" value="121,85,72,255"/>
            <Option name="line_width" type="QString" value="0.7"/>
            <Option name="line_style" type="QString" value="dash dot"/>
            <Option name="capstyle" type="QString" value="flat"/>
            <Option name="joinstyle" type="QString" value="round"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="2" type="line" alpha="1">
        <layer class="SimpleLine" enabled="1">
          <Option type="Map">
            <Option name="line_color" type="QString" value="141,110,99,255"/>
            <Option name="line_width" type="QString" value="0.5"/>
            <Option name="line_style" type="QString" value="dash"/>
            <Option name="capstyle" type="QString" value="flat"/>
            <Option name="joinstyle" type="QString" value="round"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="3" type="line" alpha="1">
        <layer class="SimpleLine" enabled="1">
          <Option type="Map">
            <Option name="line_color" type="QString" value="188,170,164,255"/>
            <Option name="line_width" type="QString" value="0.25"/>
            <Option name="line_style" type="QString" value="solid"/>
            <Option name="capstyle" type="QString" value="flat"/>
            <Option name="joinstyle" type="QString" value="round"/>
          </Option>
        </layer>
      </symbol>
    </symbols>
  </renderer-v2>
  <labeling type="simple">
    <settings>
      <text-style fieldName="name" isExpression="0" allowHtml="0" fontSize="8" fontSizeUnit="Point" textColor="78,52,46,255" textOpacity="1" fontWeight="50" fontItalic="1">
        <text-buffer bufferDraw="1" bufferSize="0.8" bufferSizeUnits="MM" bufferColor="255,255,255,255" bufferOpacity="0.9"/>
      </text-style>
      <text-format/>
      <placement placement="2" placementFlags="10" dist="1" priority="4" distUnits="MM"/>
      <rendering drawLabels="1" obstacle="0"/>
      <!-- Of many faults, only those with a known sealing are named until the map is zoomed right in. -->
      <dd_properties>
        <Option type="Map">
          <Option name="properties" type="Map">
            <Option name="Show" type="Map">
              <Option name="active" type="bool" value="true"/>
              <Option name="expression" type="QString" value="&quot;sealing&quot; IS NOT NULL OR @map_scale &lt; 5000 OR layer_property(@layer, 'feature_count') &lt;= 12"/>
              <Option name="type" type="int" value="3"/>
            </Option>
          </Option>
          <Option name="type" type="QString" value="collection"/>
        </Option>
      </dd_properties>
    </settings>
  </labeling>
  <elevation type="IndividualFeatures" clamping="Terrain" binding="Vertex" zscale="1" zoffset="0" respectLayerSymbol="1" extrusionEnabled="0"/>
  <previewExpression>"name"</previewExpression>
</qgis>
