<?xml version="1.0" encoding="UTF-8"?>
<sbml xmlns="http://www.sbml.org/sbml/level3/version1/core" level="3" version="1"
      xmlns:fbc="http://www.sbml.org/sbml/level3/version1/fbc/version2" fbc:required="false">
  <model id="branch" fbc:strict="true">
    <listOfCompartments><compartment id="c" constant="true"/></listOfCompartments>
    <listOfSpecies>
      <species id="M_sugar" compartment="c" hasOnlySubstanceUnits="false" boundaryCondition="false" constant="false"/>
    </listOfSpecies>
    <listOfParameters>
      <parameter id="zero" value="0" constant="true"/>
      <parameter id="ten" value="10" constant="true"/>
      <parameter id="none" value="INF" constant="true"/>
    </listOfParameters>
    <listOfReactions>
      <reaction id="R_uptake" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="ten">
        <listOfProducts><speciesReference species="M_sugar" stoichiometry="1" constant="true"/></listOfProducts>
      </reaction>
      <reaction id="R_growth" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="none">
        <listOfReactants><speciesReference species="M_sugar" stoichiometry="2.5" constant="true"/></listOfReactants>
      </reaction>
      <reaction id="R___946____45__waste" reversible="false" fast="false" fbc:lowerFluxBound="zero" fbc:upperFluxBound="none">
        <listOfReactants><speciesReference species="M_sugar" stoichiometry="1" constant="true"/></listOfReactants>
      </reaction>
    </listOfReactions>
    <fbc:listOfObjectives fbc:activeObjective="grow">
      <fbc:objective fbc:id="grow" fbc:type="maximize">
        <fbc:listOfFluxObjectives><fbc:fluxObjective fbc:reaction="R_growth" fbc:coefficient="1"/></fbc:listOfFluxObjectives>
      </fbc:objective>
    </fbc:listOfObjectives>
  </model>
</sbml>
