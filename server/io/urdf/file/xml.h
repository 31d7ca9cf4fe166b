// An XML tree, for the parts of a URDF that urdfdom skips or cannot explain.
#pragma once

#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <sstream>
#include <string>

namespace rodasolo {

using XmlElement = boost::property_tree::ptree;

// Empty if the text is malformed, which urdfdom reports. The text must have passed UrdfTextOf.
inline XmlElement ReadXmlTree(const std::string& xml) {
  XmlElement document;
  try {
    std::istringstream stream(xml);
    boost::property_tree::read_xml(stream, document,
                                   boost::property_tree::xml_parser::trim_whitespace);
  } catch (const boost::property_tree::xml_parser_error&) {
    return {};
  }
  return document;
}

// Empty if it is absent.
inline std::string XmlAttribute(const XmlElement& element, const char* name) {
  return element.get(std::string("<xmlattr>.") + name, "");
}

// Calls visit(tag, child) for everything below the element, parents first.
template <typename Element, typename Visit>
void VisitXml(Element& element, const Visit& visit) {
  for (auto& [tag, child] : element) {
    visit(tag, child);
    VisitXml(child, visit);
  }
}

}  // namespace rodasolo
