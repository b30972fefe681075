<!DOCTYPE qgis>
<qgis version="3.22.0" labelsEnabled="0" simplifyDrawingHints="0">
  <renderer-v2 type="categorizedSymbol" attr="stability" enableorderby="1">
    <categories>
      <category symbol="0" value="stable" label="Stable" render="true"/>
      <category symbol="1" value="critical" label="Critical" render="true"/>
      <category symbol="2" value="unstable" label="Unstable" render="true"/>
      <category symbol="3" value="unknown" label="Unknown" render="true"/>
    </categories>
    <symbols>
      <symbol name="0" type="line" alpha="1">
        <layer class="SimpleLine" enabled="1">
          <Option type="Map">
            <Option name="line_color" type="QString" value="67,160,71,255"/>
            <Option name="line_width" type="QString" value="1.6"/>
            <Option name="line_style" type="QString" value="solid"/>
            <Option name="capstyle" type="QString" value="round"/>
            <Option name="joinstyle" type="QString" value="round"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="1" type="line" alpha="1">
        <layer class="SimpleLine" enabled="1">
          <Option type="Map">
            <Option name="line_color" type="QString" value="249,194,48,255"/>
            <Option name="line_width" type="QString" value="1.6"/>
            <Option name="line_style" type="QString" value="solid"/>
            <Option name="capstyle" type="QString" value="round"/>
            <Option name="joinstyle" type="QString" value="round"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="2" type="line" alpha="1">
        <layer class="SimpleLine" enabled="1">
          <Option type="Map">
            <Option name="line_color" type="QString" value="211,47,47,255"/>
            <Option name="line_width" type="QString" value="1.6"/>
            <Option name="line_style" type="QString" value="solid"/>
            <Option name="capstyle" type="QString" value="round"/>
            <Option name="joinstyle" type="QString" value="round"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="3" type="line" alpha="1">
        <layer class="SimpleLine" enabled="1">
          <Option type="Map">
            <Option name="line_color" type="QString" value="176,183,191,255"/>
            <Option name="line_width" type="QString" value="1.6"/>
            <Option name="line_style" type="QString" value="solid"/>
            <Option name="capstyle" type="QString" value="round"/>
            <Option name="joinstyle" type="QString" value="round"/>
          </Option>
        </layer>
      </symbol>
    </symbols>
    <!-- Seen from above, a steep hole hides itself, so the worst class is drawn last. -->
    <orderby>
      <orderByClause asc="1" nullsFirst="1">array_find(array('unknown', 'stable', 'critical', 'unstable'), "stability")</orderByClause>
    </orderby>
  </renderer-v2>
  <elevation type="IndividualFeatures" clamping="Absolute" binding="Vertex" zscale="1" zoffset="0" respectLayerSymbol="1" extrusionEnabled="0"/>
  <renderer-3d type="rulebased">
    <vector-layer-3d-tiling zoom-levels-count="1"/>
    <rules>
      <rule description="Stable" filter="&quot;stability&quot; = 'stable'">
        <symbol type="line" material_type="simpleline">
          <data alt-clamping="absolute" alt-binding="vertex" simple-lines="1" width="5"/>
          <material ambient="67,160,71,255"/>
        </symbol>
      </rule>
      <rule description="Critical" filter="&quot;stability&quot; = 'critical'">
        <symbol type="line" material_type="simpleline">
          <data alt-clamping="absolute" alt-binding="vertex" simple-lines="1" width="5"/>
          <material ambient="249,194,48,255"/>
        </symbol>
      </rule>
      <rule description="Unstable" filter="&quot;stability&quot; = 'unstable'">
        <symbol type="line" material_type="simpleline">
          <data alt-clamping="absolute" alt-binding="vertex" simple-lines="1" width="5"/>
          <material ambient="211,47,47,255"/>
        </symbol>
      </rule>
      <rule description="Unknown" filter="&quot;stability&quot; = 'unknown'">
        <symbol type="line" material_type="simpleline">
          <data alt-clamping="absolute" alt-binding="vertex" simple-lines="1" width="5"/>
          <material ambient="176,183,191,255"/>
        </symbol>
      </rule>
    </rules>
  </renderer-3d>
  <previewExpression>"formation"</previewExpression>
</qgis>
