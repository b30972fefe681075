<!DOCTYPE qgis>
<qgis version="3.22.0" labelsEnabled="0" simplifyDrawingHints="0">
  <renderer-v2 type="categorizedSymbol" attr="if(&quot;faults&quot; &gt; 0, 'across', 'clear')">
    <categories>
      <category symbol="0" value="clear" label="No fault between" render="true"/>
      <category symbol="1" value="across" label="Across a fault" render="true"/>
    </categories>
    <symbols>
      <symbol name="0" type="line" alpha="0.6">
        <layer class="SimpleLine" enabled="1">
          <Option type="Map">
            <Option name="line_color" type="QString" value="21,101,192,255"/>
            <Option name="line_width" type="QString" value="0.6"/>
            <Option name="line_style" type="QString" value="dot"/>
            <Option name="capstyle" type="QString" value="flat"/>
          </Option>
          <data_defined_properties>
            <Option type="Map">
              <Option name="properties" type="Map">
                <Option name="outlineWidth" type="Map">
                  <Option name="active" type="bool" value="true"/>
                  <Option name="expression" type="QString" value="0.25 + 1.6 * coalesce(&quot;weight&quot;, 0)"/>
                  <Option name="type" type="int" value="3"/>
                </Option>
              </Option>
              <Option name="type" type="QString" value="collection"/>
            </Option>
          </data_defined_properties>
        </layer>
      </symbol>
      <symbol name="1" type="line" alpha="0.7">
        <layer class="SimpleLine" enabled="1">
          <Option type="Map">
            <Option name="line_color" type="QString" value="217,115,13,255"/>
            <Option name="line_width" type="QString" value="0.6"/>
            <Option name="line_style" type="QString" value="dot"/>
            <Option name="capstyle" type="QString" value="flat"/>
          </Option>
          <data_defined_properties>
            <Option type="Map">
              <Option name="properties" type="Map">
                <Option name="outlineWidth" type="Map">
                  <Option name="active" type="bool" value="true"/>
                  <Option name="expression" type="QString" value="0.25 + 1.6 * coalesce(&quot;weight&quot;, 0)"/>
                  <Option name="type" type="int" value="3"/>
                </Option>
              </Option>
              <Option name="type" type="QString" value="collection"/>
            </Option>
          </data_defined_properties>
        </layer>
      </symbol>
    </symbols>
  </renderer-v2>
</qgis>
